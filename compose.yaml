# Memloupe on PostgreSQL and a Qdrant server. docs/operating.md says how to start it.
name: memloupe

x-replica: &replica
  build: .
  restart: unless-stopped
  environment:
    MEMLOUPE_SECRET: ${MEMLOUPE_SECRET:?Set it in .env to at least 16 characters}
    MEMLOUPE_DATABASE_URL: postgresql://memloupe@postgres/memloupe
    PGPASSWORD: &database-password ${POSTGRES_PASSWORD:?Set it in .env}
    MEMLOUPE_QDRANT_URL: http://qdrant:6333
    MEMLOUPE_QDRANT_API_KEY: &qdrant-key ${QDRANT_API_KEY:?Set it in .env}
    # Passed on if they are set.
    MEMLOUPE_MODELS:
    MEMLOUPE_CHAT_MODEL:
    OPENAI_API_KEY:
    OPENAI_BASE_URL:
  depends_on:
    postgres:
      condition: service_healthy
    qdrant:
      condition: service_started

services:
  memloupe:
    <<: *replica
    ports: ["127.0.0.1:8501:8501"]
    volumes: ["data:/data", "models:/models"]

  second:
    <<: *replica
    profiles: [replicas]
    ports: ["127.0.0.1:8502:8501"]
    volumes: ["second-data:/data", "models:/models"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: memloupe
      POSTGRES_PASSWORD: *database-password
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which stays shut while a new database is being set up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=memloupe]
      interval: 5s
      retries: 12

  qdrant:
    image: qdrant/qdrant:v1.21.0
    restart: unless-stopped
    environment:
      QDRANT__SERVICE__API_KEY: *qdrant-key
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["qdrant:/qdrant/storage"]

volumes:
  data:
  second-data:
  models:
  postgres:
  qdrant:
