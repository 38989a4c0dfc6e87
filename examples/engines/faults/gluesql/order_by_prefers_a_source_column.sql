CREATE TABLE t (i INTEGER, x INTEGER);
INSERT INTO t VALUES (1, 0), (0, 1);
SELECT i AS x FROM t ORDER BY x;
-- sqlite: (0) (1); gluesql: (1) (0)
