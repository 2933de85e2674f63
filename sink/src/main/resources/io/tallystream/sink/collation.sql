-- Compares bytes, trailing spaces included, which utf8mb4_bin does not.
SELECT IF(VERSION() LIKE '%MariaDB%', 'utf8mb4_nopad_bin', 'utf8mb4_0900_bin')
