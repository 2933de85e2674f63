SELECT item_id, reaction, 1 FROM named_reactions WHERE (item_id, digest) IN (<each>)
