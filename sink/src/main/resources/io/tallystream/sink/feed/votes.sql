SELECT item_id, name, spread FROM tallystream_ballots WHERE item_id IN (<each>)
