INSERT INTO tournaments VALUES
    (1, 'Spring Cup', 'football', 3, 0, 'north-club'),
    (2, 'City Open', 'chess', 8, 1, 'south-club'),
    (3, 'Secret Trials', 'football', 4, 0, 'south-club');
INSERT INTO teams VALUES
    (1, 1, 'Otters'), (2, 1, 'Herons'),
    (3, 2, 'Rooks'), (4, 2, 'Knights'),
    (5, 3, 'Secret Reds'), (6, 3, 'Secret Blues');
INSERT INTO matches VALUES (1, 2, 3, 4, 3, 1), (2, 3, 5, 6, 9, 9);
