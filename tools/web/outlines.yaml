company screening:
  en:
    name: Company screening
    sections:
      - {heading: History, brief: "founding, founders, milestones, changes of name and ownership"}
      - {heading: Business, brief: "products, services, customers, segments, revenue and profit"}
      - {heading: Market, brief: "industry size and growth, competitors, market share, regulation and risks"}
      - {heading: People, brief: "chief executive, management, board of directors, shareholders, employees"}
      - {heading: Capital allocation, brief: "investment, acquisitions, debt, dividends and buybacks"}
  es:
    name: Análisis de empresa
    sections:
      - {heading: Historia, brief: "fundación, fundadores, hitos, cambios de nombre y de propiedad"}
      - {heading: Negocio, brief: "productos, servicios, clientes, segmentos, ingresos y beneficio"}
      - {heading: Mercado, brief: "tamaño y crecimiento del sector, competidores, cuota, regulación y riesgos"}
      - {heading: Personas, brief: "consejero delegado, directivos, consejo de administración, accionistas, plantilla"}
      - {heading: Asignación de capital, brief: "inversiones, adquisiciones, deuda, dividendos y recompras"}
executive profile:
  en:
    name: Executive profile
    sections:
      - {heading: Background, brief: "biography, origins, education and degrees"}
      - {heading: Career, brief: "previous positions, employers and dates"}
      - {heading: Current role, brief: "present position, responsibilities, board seats, pay and shareholding"}
      - {heading: Track record, brief: "results, major decisions, deals and awards"}
      - {heading: Reputation, brief: "interviews, public statements, lawsuits, sanctions and controversies"}
  es:
    name: Perfil de directivo
    sections:
      - {heading: Formación, brief: "biografía, origen, estudios y títulos"}
      - {heading: Trayectoria, brief: "cargos anteriores, empresas y fechas"}
      - {heading: Cargo actual, brief: "puesto, responsabilidades, consejos, retribución y participación"}
      - {heading: Logros, brief: "resultados, decisiones importantes, operaciones y premios"}
      - {heading: Reputación, brief: "entrevistas, declaraciones, demandas, sanciones y polémicas"}
topic briefing:
  en:
    name: Topic briefing
    sections:
      - {heading: Overview, brief: "what it is, origin, purpose and scope"}
      - {heading: Where it stands, brief: "latest developments, rules in force, key dates and figures"}
      - {heading: Impact, brief: "who is affected, obligations, costs, risks and criticism"}
      - {heading: Outlook, brief: "next steps, deadlines and forecasts"}
  es:
    name: Informe temático
    sections:
      - {heading: Panorama, brief: "qué es, origen, finalidad y alcance"}
      - {heading: Situación actual, brief: "novedades, normas vigentes, fechas y cifras clave"}
      - {heading: Impacto, brief: "afectados, obligaciones, costes, riesgos y críticas"}
      - {heading: Perspectivas, brief: "próximos pasos, plazos y previsiones"}
