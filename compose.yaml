# The whole job on one machine. Mail goes to Mailpit until UNEMP_SMTP_URL names a real server.
# Put STORE_PASSWORD and any UNEMP_* settings in .env; see docs/image.md.
name: unemp

x-unemp: &unemp
  build: .
  init: true
  restart: unless-stopped

services:
  prefect:
    <<: *unemp
    command: [prefect, server, start, --host, 0.0.0.0, --analytics-off]
    environment:
      PREFECT_SERVER_UI_API_URL: http://127.0.0.1:4200/api
      # Prefect unpacks its UI at each start, and may not write beside its own code.
      PREFECT_SERVER_UI_STATIC_DIRECTORY: /home/unemp/ui
    ports: ["127.0.0.1:4200:4200"]
    volumes: ["prefect:/home/unemp"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:4200/api/ready")
      interval: 10s
      start_period: 2m

  worker:
    <<: *unemp
    command:
      - sh
      - -c
      - unemp deploy && exec prefect worker start --pool cpu --install-policy never
    env_file:
      - path: .env
        required: false
    environment:
      PREFECT_API_URL: http://prefect:4200/api
      AWS_ENDPOINT_URL: http://minio:9000
      AWS_DEFAULT_REGION: us-east-1
      AWS_ACCESS_KEY_ID: unemp
      AWS_SECRET_ACCESS_KEY: &password ${STORE_PASSWORD:?choose one of 8 characters or more, in .env}
      UNEMP_STORE: s3://briefs/unemp
      UNEMP_SMTP_URL: ${UNEMP_SMTP_URL:-smtp://mailpit:1025}
      UNEMP_MAIL_FROM: ${UNEMP_MAIL_FROM:-briefs@example.org}
    volumes: ["cache:/var/cache/unemp"]
    depends_on:
      prefect: { condition: service_healthy }
      minio: { condition: service_started }
      mailpit: { condition: service_started }

  minio:
    image: minio/minio:RELEASE.2025-01-20T14-49-07Z
    restart: unless-stopped
    # A folder at the top of MinIO's drive is a private bucket.
    entrypoint: [sh, -c, "mkdir -p /data/briefs && exec minio server /data --console-address :9001"]
    environment:
      MINIO_ROOT_USER: unemp
      MINIO_ROOT_PASSWORD: *password
      MINIO_UPDATE: "off"
      MINIO_CALLHOME_ENABLE: "off"
    ports: ["127.0.0.1:9000:9000", "127.0.0.1:9001:9001"]
    volumes: ["store:/data"]

  mailpit:
    image: axllent/mailpit:v1.30.1
    restart: unless-stopped
    command: [--disable-version-check, --smtp-disable-rdns]
    ports: ["127.0.0.1:8025:8025"]

volumes:
  cache:
  prefect:
  store:
