SELECT item_id, SUBSTRING(measure, 7), total FROM item_sums
WHERE item_id IN (<each>) AND measure LIKE 'count:%' AND total != 0
