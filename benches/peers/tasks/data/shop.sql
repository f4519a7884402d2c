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
    reason   TEXT NOT NULL
);
INSERT INTO customers VALUES
    (101, 'Ada Byrne', 'ada@example.com'),
    (102, 'Grace Okafor', 'grace@example.com'),
    (103, 'Linus Berg', 'linus@example.org'),
    (104, 'Maria Santos', 'maria.santos@example.com'),
    (105, 'Maria Keller', 'm.keller@example.net'),
    (106, 'Tomas Novak', 'tnovak@example.org'),
    (107, 'Priya Nair', 'priya.nair@example.com'),
    (108, 'Kenji Mori', 'kenji@example.net'),
    (109, 'Hannah Weiss', 'hweiss@example.com'),
    (110, 'Omar Haddad', 'omar.h@example.org'),
    -- Only the practice tasks are about these two.
    (111, 'Elena Rossi', 'elena@example.com'),
    (112, 'Felix Braun', 'fbraun@example.net');
INSERT INTO orders VALUES
    ('ORD-17', 101, 'Slide rule', 1900, 'shipped', '2019-03-14'),
    ('ORD-231', 108, 'Kettle', 4200, 'shipped', '2020-11-05'),
    ('ORD-305', 105, 'Backpack', 5600, 'shipped', '2021-09-27'),
    ('ORD-412', 102, 'Globe', 7400, 'shipped', '2022-06-09'),
    ('ORD-588', 107, 'Blender', 6700, 'shipped', '2023-05-16'),
    ('ORD-1001', 101, 'Desk lamp', 4500, 'shipped', '2026-02-04'),
    ('ORD-1002', 101, 'Notebook', 850, 'shipped', '2026-03-04'),
    ('ORD-1003', 101, 'Fountain pen', 6200, 'pending', '2026-03-15'),
    ('ORD-1004', 102, 'Wall clock', 3100, 'pending', '2026-03-14'),
    ('ORD-1005', 102, 'Bookends', 2750, 'refunded', '2025-11-20'),
    ('ORD-1006', 103, 'Keyboard', 8900, 'shipped', '2026-01-12'),
    ('ORD-1007', 103, 'Mouse pad', 1250, 'cancelled', '2026-02-18'),
    ('ORD-1008', 104, 'Teapot', 3450, 'pending', '2026-03-13'),
    ('ORD-1009', 104, 'Tea towels', 1400, 'shipped', '2025-12-02'),
    ('ORD-1010', 105, 'Umbrella', 2300, 'pending', '2026-03-12'),
    ('ORD-1011', 106, 'Headphones', 12900, 'shipped', '2026-02-25'),
    ('ORD-1012', 106, 'Phone stand', 1650, 'pending', '2026-03-11'),
    ('ORD-1013', 106, 'Charger', 2150, 'pending', '2026-03-14'),
    ('ORD-1014', 107, 'Yoga mat', 3900, 'shipped', '2026-01-30'),
    ('ORD-1015', 107, 'Water bottle', 1800, 'cancelled', '2025-10-08'),
    ('ORD-1016', 107, 'Candle', 950, 'refunded', '2025-08-19'),
    ('ORD-1017', 108, 'Chess set', 5400, 'shipped', '2026-03-02'),
    ('ORD-1018', 110, 'Toaster', 4800, 'pending', '2026-03-10'),
    ('ORD-1019', 110, 'Apron', 1550, 'shipped', '2026-02-10'),
    ('ORD-1020', 111, 'Vase', 2600, 'pending', '2026-03-13'),
    ('ORD-1021', 111, 'Mirror', 7100, 'shipped', '2026-01-21'),
    ('ORD-1022', 112, 'Doormat', 1750, 'shipped', '2026-02-06'),
    ('ORD-1023', 112, 'Stapler', 1150, 'pending', '2026-03-15');
INSERT INTO refunds VALUES
    ('ORD-1005', 'One was chipped.'),
    ('ORD-1016', 'The wrong scent was sent.');
