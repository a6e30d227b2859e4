description: The firm's quality system (sistema de calidad)
limits:
  hidden: [employees.salary]
  own_rows:
    leave_balances: &own employee_id IN (SELECT id FROM employees WHERE login = :user)
    leave_requests: *own
  descriptions:
    findings: Audit nonconformities (hallazgos, no conformidades)
    leave_balances: Holiday left (saldo de vacaciones)
    leave_requests: Holiday asked for (solicitudes de vacaciones)
    leave_requests.status: pending, approved or rejected
    opportunities: Sales pipeline (oportunidades de venta), in euros
    risks.likelihood: 1 to 5
    risks.impact: 1 to 5
queries:
  - questions: ["How many open findings are there?", "¿Cuántos hallazgos abiertos hay?"]
    sql: SELECT COUNT(*) AS findings FROM findings WHERE status = 'open'
  - questions: ["How many findings are there by severity?", "¿Cuántos hallazgos hay por gravedad?"]
    sql: SELECT severity, COUNT(*) AS findings FROM findings GROUP BY severity ORDER BY 2 DESC
  - questions: ["Which findings were raised in 2024?", "¿Qué hallazgos se detectaron en 2024?"]
    sql: |-
      SELECT code, title, severity, status, found_on FROM findings
      WHERE found_on >= '2024-01-01' AND found_on < '2025-01-01' ORDER BY found_on
  - questions: ["How many leave days do I have left this year?", "¿Cuántos días de vacaciones me quedan este año?",
                "How many leave days do I have left?", "¿Cuántos días de vacaciones me quedan?",
                "How many days do I have left?", "¿Cuántos días me quedan?"]
    sql: |-
      SELECT b.days_left FROM leave_balances AS b JOIN employees AS e ON e.id = b.employee_id
      WHERE e.login = :user AND b.year = :year
  - questions: ["Which tasks are overdue?", "¿Qué tareas están vencidas?"]
    sql: |-
      SELECT t.title, e.name AS assignee, t.due_on FROM tasks AS t JOIN employees AS e ON e.id = t.assignee_id
      WHERE t.status <> 'done' AND t.due_on < :today ORDER BY t.due_on
  - questions: ["Which tasks does Hannah Cole have?", "¿Qué tareas tiene Hannah Cole?"]
    sql: |-
      SELECT t.title, t.status, t.due_on FROM tasks AS t JOIN employees AS e ON e.id = t.assignee_id
      WHERE e.name = 'Hannah Cole' ORDER BY t.due_on
  - questions: ["What are the 3 highest risks?", "¿Cuáles son los 3 mayores riesgos?"]
    sql: SELECT title, likelihood * impact AS score FROM risks WHERE status = 'open' ORDER BY score DESC LIMIT 3
  - questions: ["What is the value of the opportunities by stage?", "¿Cuánto suman las oportunidades por etapa?"]
    sql: SELECT stage, SUM(amount) AS amount FROM opportunities GROUP BY stage ORDER BY 2 DESC
  - questions: ["Which opportunities do we have with Northwind Marine?", "¿Qué oportunidades tenemos con Northwind Marine?"]
    sql: |-
      SELECT o.title, o.stage, o.amount FROM opportunities AS o JOIN customers AS c ON c.id = o.customer_id
      WHERE c.name = 'Northwind Marine' ORDER BY o.amount DESC
