SELECT item_id, likes, favorites, views, viewers FROM item_stats WHERE item_id IN (<each>)
