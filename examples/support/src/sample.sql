BEGIN;
CREATE TABLE export_jobs (id TEXT PRIMARY KEY, workspace TEXT NOT NULL, state TEXT NOT NULL, error_code TEXT, ended_at TEXT);
CREATE TABLE permissions (workspace TEXT NOT NULL, login TEXT NOT NULL, permission TEXT NOT NULL);
CREATE TABLE requirements (error_code TEXT PRIMARY KEY, document TEXT NOT NULL, revision INTEGER NOT NULL, text TEXT NOT NULL);
CREATE TABLE services (name TEXT PRIMARY KEY, state TEXT NOT NULL, note TEXT);
INSERT INTO export_jobs VALUES
    ('J-41', 'acme', 'done', NULL, '2026-03-02T09:10:00Z'),
    ('J-42', 'acme', 'failed', 'EXPORT_PERMISSION_MISSING', '2026-03-09T14:02:00Z'),
    ('J-99', 'globex', 'failed', 'EXPORT_TOO_LARGE', '2026-03-09T15:40:00Z');
INSERT INTO permissions VALUES
    ('acme', 'analyst', 'reports.read'),
    ('acme', 'owner', 'reports.export'),
    ('globex', 'analyst', 'reports.export');
INSERT INTO requirements VALUES
    ('EXPORT_PERMISSION_MISSING', 'exports/permissions', 7, 'An export needs reports.export, which the workspace''s owner can grant.'),
    ('EXPORT_TOO_LARGE', 'exports/limits', 3, 'An export holds at most one million rows. Narrow the dates.');
INSERT INTO services VALUES
    ('exports', 'operational', NULL),
    ('reports', 'operational', NULL),
    ('sign_in', 'degraded', 'Signing in is slow.');
COMMIT;
