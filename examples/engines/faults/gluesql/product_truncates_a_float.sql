CREATE TABLE t (i INTEGER, r FLOAT);
INSERT INTO t VALUES (0, 0.5);
SELECT 1 * r FROM t;
-- sqlite: (0.5); gluesql: (0)
