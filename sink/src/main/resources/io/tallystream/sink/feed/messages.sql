SELECT channel_id, messages FROM channel_stats WHERE channel_id IN (<each>)
