SELECT item_id, kind FROM reactions FORCE INDEX (PRIMARY)
WHERE user_id = ? AND kind IN ('favorite', 'like') AND item_id IN (<each>)
