SELECT item_id, name, value FROM votes WHERE (item_id, digest) IN (<each>)
