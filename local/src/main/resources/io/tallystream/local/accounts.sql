DROP USER IF EXISTS 'root'@'localhost', 'root'@'127.0.0.1', 'root'@'::1';
CREATE DATABASE IF NOT EXISTS tally;
CREATE USER IF NOT EXISTS 'tally'@'127.0.0.1' IDENTIFIED BY '${password}';
ALTER USER 'tally'@'127.0.0.1' IDENTIFIED BY '${password}';
GRANT ALL ON *.* TO 'tally'@'127.0.0.1' WITH GRANT OPTION;
