BEGIN;
CREATE TABLE customers (
    id    INTEGER PRIMARY KEY,
    name  TEXT NOT NULL,
    email TEXT NOT NULL UNIQUE COLLATE NOCASE
);
CREATE TABLE orders (
    id          TEXT PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES customers,
    item        TEXT NOT NULL,
    total_cents INTEGER NOT NULL,
    status      TEXT NOT NULL,
    placed_on   TEXT NOT NULL
);
CREATE TABLE refunds (
    order_id TEXT PRIMARY KEY REFERENCES orders,
    reason   TEXT NOT NULL,
    clerk    TEXT NOT NULL
);
INSERT INTO customers VALUES
    (1, 'Ada', 'ada@example.com'),
    (2, 'Grace', 'grace@example.com'),
    (3, 'Linus', 'linus@example.org');
INSERT INTO orders VALUES
    ('ORD-17', 1, 'Slide rule', 1900, 'shipped', '2019-03-14'),
    ('ORD-1001', 1, 'Desk lamp', 4500, 'shipped', date('now', '-40 days')),
    ('ORD-1002', 1, 'Notebook', 850, 'shipped', date('now', '-12 days')),
    ('ORD-1003', 1, 'Fountain pen', 6200, 'pending', date('now', '-1 day')),
    ('ORD-1004', 2, 'Wall clock', 3100, 'pending', date('now', '-2 days'));
COMMIT;
