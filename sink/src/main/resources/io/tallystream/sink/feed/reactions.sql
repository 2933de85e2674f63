SELECT item_id, reaction, users FROM reaction_stats WHERE item_id IN (<each>)
