CREATE TABLE employees (
  id INTEGER PRIMARY KEY, login TEXT UNIQUE NOT NULL, name TEXT NOT NULL, department TEXT NOT NULL,
  role TEXT NOT NULL, office TEXT NOT NULL, hired_on DATE NOT NULL, salary NUMERIC NOT NULL
);
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, sector TEXT NOT NULL, city TEXT NOT NULL);
CREATE TABLE projects (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, customer_id INTEGER REFERENCES customers (id),
  manager_id INTEGER NOT NULL REFERENCES employees (id), status TEXT NOT NULL, started_on DATE NOT NULL,
  budget NUMERIC NOT NULL
);
CREATE TABLE findings (
  id INTEGER PRIMARY KEY, code TEXT UNIQUE NOT NULL, title TEXT NOT NULL, severity TEXT NOT NULL,
  status TEXT NOT NULL, project_id INTEGER NOT NULL REFERENCES projects (id),
  owner_id INTEGER NOT NULL REFERENCES employees (id), found_on DATE NOT NULL, due_on DATE NOT NULL,
  closed_on DATE
);
CREATE TABLE risks (
  id INTEGER PRIMARY KEY, title TEXT NOT NULL, project_id INTEGER NOT NULL REFERENCES projects (id),
  owner_id INTEGER NOT NULL REFERENCES employees (id), likelihood INTEGER NOT NULL, impact INTEGER NOT NULL,
  status TEXT NOT NULL
);
CREATE TABLE tasks (
  id INTEGER PRIMARY KEY, title TEXT NOT NULL, project_id INTEGER NOT NULL REFERENCES projects (id),
  assignee_id INTEGER NOT NULL REFERENCES employees (id), status TEXT NOT NULL, due_on DATE NOT NULL,
  hours NUMERIC NOT NULL
);
CREATE TABLE leave_balances (
  employee_id INTEGER NOT NULL REFERENCES employees (id), year INTEGER NOT NULL, days_left INTEGER NOT NULL,
  PRIMARY KEY (employee_id, year)
);
CREATE TABLE leave_requests (
  id INTEGER PRIMARY KEY, employee_id INTEGER NOT NULL REFERENCES employees (id), starts_on DATE NOT NULL,
  ends_on DATE NOT NULL, days INTEGER NOT NULL, status TEXT NOT NULL
);
CREATE TABLE opportunities (
  id INTEGER PRIMARY KEY, title TEXT NOT NULL, customer_id INTEGER NOT NULL REFERENCES customers (id),
  owner_id INTEGER NOT NULL REFERENCES employees (id), stage TEXT NOT NULL, amount NUMERIC NOT NULL,
  opened_on DATE NOT NULL
);

INSERT INTO employees VALUES
  (1, 'elena', 'Elena Albarracín', 'Legal', 'partner', 'Madrid', '2011-02-01', 98000),
  (2, 'thomas', 'Thomas Reed', 'Legal', 'partner', 'London', '2011-02-01', 98000),
  (3, 'lucia', 'Lucía Ferrer', 'Legal', 'associate', 'Madrid', '2019-09-16', 56000),
  (4, 'marcos', 'Marcos Oyarzo', 'Legal', 'associate', 'Madrid', '2020-01-13', 54500),
  (5, 'priya', 'Priya Nair', 'Quality', 'quality manager', 'London', '2018-05-07', 61000),
  (6, 'hannah', 'Hannah Cole', 'Compliance', 'analyst', 'London', '2022-03-01', 43000),
  (7, 'julio', 'Julio Campos', 'Legal', 'paralegal', 'Madrid', '2021-10-04', 31500),
  (8, 'local', 'Alex Medina', 'Quality', 'internal auditor', 'Madrid', '2023-04-17', 39000),
  (9, 'irene', 'Irene Campos', 'Administration', 'office manager', 'Madrid', '2016-06-20', 35000);

INSERT INTO customers VALUES
  (1, 'Bodegas Valdeluz', 'food and drink', 'Logroño'),
  (2, 'Transportes Ibarra', 'transport', 'Bilbao'),
  (3, 'Northwind Marine', 'transport', 'Southampton'),
  (4, 'Clínica San Telmo', 'health', 'Sevilla'),
  (5, 'Harbor Foods', 'food and drink', 'Bristol'),
  (6, 'Aceites Guadalmez', 'food and drink', 'Córdoba');

INSERT INTO projects VALUES
  (1, 'ISO 9001 certification', NULL, 5, 'active', '2024-01-08', 24000),
  (2, 'Valdeluz warehouse lease', 1, 3, 'active', '2024-01-15', 9500),
  (3, 'Ibarra employment claims', 2, 4, 'active', '2024-02-05', 18000),
  (4, 'Northwind due diligence', 3, 2, 'active', '2024-09-02', 46000),
  (5, 'San Telmo data protection', 4, 1, 'finished', '2024-03-11', 21500),
  (6, 'Harbor supply agreements', 5, 2, 'active', '2024-05-06', 14000),
  (7, 'Archive digitisation', NULL, 9, 'paused', '2024-10-01', 7500);

INSERT INTO findings VALUES
  (1, 'NC-2024-001', 'Training records were incomplete', 'minor', 'closed', 1, 5, '2024-02-22', '2024-04-30', '2024-04-12'),
  (2, 'NC-2024-002', 'A draft was sent without a second review', 'minor', 'closed', 2, 3, '2024-04-09', '2024-05-31', '2024-05-20'),
  (3, 'NC-2024-003', 'Patient files were shared by ordinary email', 'major', 'closed', 5, 6, '2024-06-18', '2024-07-15', '2024-07-03'),
  (4, 'NC-2024-004', 'Time sheets were filed late', 'observation', 'closed', 3, 7, '2024-09-10', '2024-11-29', '2024-12-05'),
  (5, 'NC-2024-005', 'Scans were not checked against the originals', 'minor', 'open', 7, 9, '2024-11-14', '2025-01-31', NULL),
  (6, 'NC-2024-006', 'The translator was not an approved supplier', 'observation', 'closed', 6, 2, '2024-12-03', '2025-02-14', '2025-01-28'),
  (7, 'NC-2025-001', 'Data room access was not withdrawn', 'major', 'open', 4, 6, '2025-01-21', '2025-02-21', NULL),
  (8, 'NC-2025-002', 'A power of attorney had expired', 'minor', 'closed', 3, 4, '2025-02-06', '2025-03-07', '2025-02-19'),
  (9, 'NC-2025-003', 'Three court deadlines were kept only in a personal diary', 'major', 'closed', 1, 4, '2025-02-28', '2025-03-31', '2025-03-28'),
  (10, 'NC-2025-004', 'Two files were opened with no record of a conflict check', 'minor', 'open', 1, 6, '2025-02-28', '2025-06-30', NULL),
  (11, 'NC-2025-005', 'An outdated engagement letter was still in use', 'minor', 'closed', 1, 3, '2025-02-28', '2025-04-30', '2025-04-15'),
  (12, 'NC-2025-006', 'The client was not told of a change of fees', 'observation', 'open', 6, 8, '2025-05-13', '2025-07-31', NULL);

INSERT INTO risks VALUES
  (1, 'A court deadline is missed', 3, 4, 2, 5, 'open'),
  (2, 'Confidential files leak from the data room', 4, 6, 3, 5, 'open'),
  (3, 'The certification audit is postponed', 1, 5, 2, 3, 'open'),
  (4, 'The notice period passes unnoticed', 6, 2, 3, 4, 'open'),
  (5, 'Health data is kept too long', 5, 1, 1, 5, 'mitigated'),
  (6, 'Originals are damaged in scanning', 7, 9, 1, 2, 'accepted'),
  (7, 'The rent review is disputed', 2, 3, 3, 3, 'open');

INSERT INTO tasks VALUES
  (1, 'Train the team on the intake form', 1, 6, 'in progress', '2025-06-30', 12),
  (2, 'Sample thirty files for deadlines', 1, 8, 'done', '2025-03-28', 9),
  (3, 'Prepare the management review', 1, 8, 'pending', '2025-09-15', 16),
  (4, 'Update the supplier list', 1, 8, 'in progress', '2025-02-14', 4.5),
  (5, 'Review the rent index', 2, 3, 'done', '2025-01-20', 3),
  (6, 'Collect the payslips', 3, 7, 'done', '2024-11-08', 6),
  (7, 'Prepare the witnesses', 3, 4, 'pending', '2025-10-01', 14),
  (8, 'Withdraw old data room accounts', 4, 6, 'pending', '2025-02-21', 2),
  (9, 'Summarise the charter contracts', 4, 2, 'in progress', '2025-07-18', 28),
  (10, 'Draw up the record of processing', 5, 6, 'done', '2024-06-28', 22),
  (11, 'Diarise the notice dates', 6, 7, 'pending', '2025-08-29', 1.5),
  (12, 'Check the first thousand scans', 7, 9, 'pending', '2025-01-31', 18);

INSERT INTO leave_requests VALUES
  (1, 8, '2024-08-05', '2024-08-23', 15, 'approved'),
  (2, 8, '2025-01-02', '2025-01-03', 2, 'approved'),
  (3, 3, '2025-04-14', '2025-04-16', 3, 'approved'),
  (4, 4, '2025-07-21', '2025-08-01', 10, 'pending'),
  (5, 6, '2025-05-27', '2025-05-30', 4, 'approved'),
  (6, 7, '2025-03-03', '2025-03-07', 5, 'rejected');

INSERT INTO opportunities VALUES
  (1, 'Trade mark portfolio', 1, 3, 'won', 8500, '2024-04-02'),
  (2, 'Export contracts', 1, 1, 'proposal', 12000, '2025-02-10'),
  (3, 'Equality plan', 2, 4, 'won', 6400, '2024-10-21'),
  (4, 'Sanctions screening', 3, 6, 'negotiation', 27500, '2025-01-14'),
  (5, 'Fleet refinancing', 3, 2, 'lost', 40000, '2024-06-17'),
  (6, 'Whistleblowing channel', 4, 6, 'proposal', 9800.5, '2025-03-04'),
  (7, 'Labelling review', 5, 2, 'lead', 5200, '2025-04-23'),
  (8, 'Distribution agreement', 6, 1, 'lead', 15000, '2025-05-08');
