CREATE TABLE t (i INTEGER, r FLOAT);
INSERT INTO t VALUES (1, 1.0);
SELECT a.i FROM t AS a JOIN t AS b ON a.i = b.r;
-- sqlite: (1); gluesql: no rows
