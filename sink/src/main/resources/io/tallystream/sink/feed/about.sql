SELECT item_id, hidden, owner_id, tags FROM item_descriptions WHERE item_id IN (<each>)
