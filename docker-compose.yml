# Neo4j with Graph Data Science, as an alternative to the server that Fieldrank manages.
#
#   export NEO4J_URI=bolt://127.0.0.1:7687 NEO4J_PASSWORD=...    # eight characters or more, and no slash
#   docker compose up --wait
services:
  neo4j:
    # The version of graphdb/jars/pom.xml. The newest patch may have no Graph Data Science yet.
    image: neo4j:5.26.30-community
    restart: unless-stopped
    # Docker's ten seconds would kill Neo4j while it writes its pages.
    stop_grace_period: 5m
    environment:
      # The image reads every other NEO4J_* variable as a setting, so NEO4J_PASSWORD is not passed in.
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to a password of your choice}
      NEO4J_PLUGINS: '["graph-data-science"]'
      NEO4J_dbms_security_procedures_unrestricted: gds.*
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_memory_heap_max__size: ${FIELDRANK_HEAP:-4g}
      NEO4J_server_memory_pagecache_size: 2g
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - data:/data
    healthcheck:
      # The image starts without the plugin where it cannot download it.
      test: >-
        test -s /var/lib/neo4j/plugins/graph-data-science.jar &&
        wget --quiet --no-proxy --output-document=/dev/null http://127.0.0.1:7474/
      interval: 5s
      timeout: 5s
      start_period: 5m

volumes:
  data:
