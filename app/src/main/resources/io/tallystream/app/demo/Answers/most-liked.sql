SELECT item_id, likes, favorites, views, viewers FROM item_stats
  ORDER BY likes DESC, item_id DESC LIMIT 3
