CREATE TABLE t (i INTEGER, r FLOAT);
INSERT INTO t VALUES (1, 0.5);
SELECT i / 2, 1 / 2 FROM t;
-- sqlite: (0, 0); gluesql: (0, 0.5)
