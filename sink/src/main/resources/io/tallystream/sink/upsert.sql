-- The driver joins a batch of these into statements of many rows.
INSERT INTO <table> (<columns>) VALUES (<marks>) ON DUPLICATE KEY UPDATE <updates>
