CREATE TABLE t (i INTEGER, r FLOAT);
INSERT INTO t VALUES (0, 0.5);
SELECT i FROM t WHERE i = r;
-- sqlite: no rows; gluesql: (0)
