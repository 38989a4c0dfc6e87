CREATE TABLE t (i INTEGER, r FLOAT);
INSERT INTO t VALUES (NULL, 0.5);
SELECT r FROM t WHERE NOT (0 IN (i));
-- sqlite: no rows; gluesql: (0.5)
