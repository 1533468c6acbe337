import { z } from 'zod';
import {
  encryptionKey,
  flag,
  list,
  listenAddress,
  network,
  number,
  origin,
  port,
  text,
  url,
} from './values.js';

const topic = text.regex(
  /^[^+#$/]([^+#]*[^+#/])?$/,
  'must be an MQTT topic without wildcards or outer slashes',
);

const hostName = text.regex(/^[a-z0-9.-]+$/i, 'must be a host name, without scheme or port');
const httpUrl = z.url({ protocol: /^https?$/, error: 'must be an http(s) URL' });
const wholeNumber = (min: number, max: number) => number(min, max).pipe(z.int('must be a whole number'));

export const AUTH_MODES = ['open', 'forward_auth', 'login'] as const;
export type AuthMode = (typeof AUTH_MODES)[number];

export const AI_FEATURES = ['chat', 'summaries', 'rules', 'mcp'] as const;
export type AiFeature = (typeof AI_FEATURES)[number];

/** Every setting, under the name of its environment variable. `docs/operators/configuration.md` explains each. */
export const ConfigSchema = z.object({
  HOST: text.default('127.0.0.1'),
  PORT: port.default(8080),
  PUBLIC_DOMAIN: hostName.toLowerCase().optional(),
  ALLOWED_HOSTS: list.default([]),
  CORS_ORIGINS: list
    .pipe(z.array(url('http', 'https').transform((origin) => new URL(origin).origin)))
    .default([]),

  HTTPS_ENABLED: flag.optional(),
  HTTPS_LISTEN: listenAddress.optional(),
  HTTP_LISTEN: listenAddress.optional(),
  ACME_DIRECTORY_URL: url('https').default('https://acme-v02.api.letsencrypt.org/directory'),
  ACME_CA_FILE: text.optional(),
  ACME_EMAIL: z.email('must be an e-mail address').optional(),

  ENCRYPTION_KEY: encryptionKey.optional(),
  ENCRYPTION_KEY_PREVIOUS: list.pipe(z.array(encryptionKey)).default([]),
  APP_ENV: text.optional(),
  GO_ENV: text.optional(),
  BUILD_COMMIT: text.optional(),
  BUILD_DATE: text.optional(),
  MAP_PMTILES_FILE: text.optional(),
  MAP_OPENFREEMAP_URL: origin.default('https://tiles.openfreemap.org'),
  MAP_TILE_URL: url('http', 'https').optional(),

  /** Read it through `authMode`, which knows what unset means. */
  AUTH_MODE: z.enum(AUTH_MODES, 'must be open, login or forward_auth').optional(),
  OIDC_ISSUER: url('http', 'https').optional(),
  OIDC_CLIENT_ID: text.optional(),
  OIDC_CLIENT_SECRET: text.optional(),
  OIDC_NAME: text.optional(),
  FORWARD_AUTH_HEADER: text.regex(/^[\w-]+$/, 'must be the name of an HTTP header').optional(),
  ADMIN_USERS: list.default([]),
  TRUSTED_PROXIES: list.pipe(z.array(network)).default(['127.0.0.0/8', '::1']),

  DATA_DIR: text.default('./data'),
  DATABASE_URL: url('postgres', 'postgresql').optional(),
  DATABASE_POOL_SIZE: wholeNumber(2, 200).default(10),
  REDIS_URL: url('redis', 'rediss').optional(),

  MQTT_URL: url('mqtt', 'mqtts', 'ws', 'wss').optional(),
  /** Unset means 1883, or any free port when that one is taken. */
  MQTT_PORT: port.optional(),
  MQTT_USERNAME: text.optional(),
  MQTT_PASSWORD: text.optional(),
  HOME_ASSISTANT_ENABLED: flag.default(false),
  HOME_ASSISTANT_MQTT_URL: url('mqtt', 'mqtts', 'ws', 'wss').optional(),
  HOME_ASSISTANT_DISCOVERY_PREFIX: topic.default('homeassistant'),
  HOME_ASSISTANT_TOPIC_BASE: topic.default('voltrail'),
  TESLAMATE_API_ENABLED: flag.optional(),
  TESLAMATE_MQTT_ENABLED: flag.default(false),
  TESLAMATE_MQTT_TOPIC_BASE: topic.default('teslamate'),
  FLEET_TELEMETRY_TOPIC_BASE: topic.default('telemetry'),
  FLEET_TELEMETRY_HOST: hostName.optional(),
  FLEET_TELEMETRY_PORT: port.default(4443),
  FLEET_TELEMETRY_CA_FILE: text.optional(),
  FLEET_TELEMETRY_LISTEN: listenAddress.optional(),
  FLEET_TELEMETRY_CLIENT_CA_FILE: text.optional(),
  FLEET_TELEMETRY_CERT_FILE: text.optional(),
  FLEET_TELEMETRY_KEY_FILE: text.optional(),
  FLEET_TELEMETRY_REDIS_URL: url('redis', 'rediss').optional(),

  VENDOR_CLIENT_ID: text.optional(),
  VENDOR_CLIENT_SECRET: text.optional(),
  VENDOR_REDIRECT_URI: url('http', 'https').optional(),
  VENDOR_API_BASE_URL: origin.optional(),
  VENDOR_AUTH_URL: origin.optional(),
  VENDOR_PARTNER_AUTH_URL: origin.optional(),
  VENDOR_REFRESH_WINDOW_S: number(60, 14_400).default(1800),
  VENDOR_TIMEOUT_S: number(0.1, 300).default(30),
  VENDOR_PRIVATE_KEY_FILE: text.optional(),
  VENDOR_PUBLIC_KEY_FILE: text.optional(),
  VEHICLE_COMMAND_PROXY_URL: origin.optional(),
  VEHICLE_COMMAND_PROXY_CA_FILE: text.optional(),
  TESLEMETRY_API_URL: origin.default('https://api.teslemetry.com'),
  TESSIE_API_URL: origin.default('https://api.tessie.com'),

  RATE_LIMIT_PER_MIN: wholeNumber(0, 100_000_000).default(6000),
  RATE_LIMIT_COMMANDS_PER_MIN: wholeNumber(0, 100_000_000).default(30),
  SIGNAL_RETENTION_DAYS: wholeNumber(0, 100_000).default(0),
  AUDIT_RETENTION_DAYS: wholeNumber(0, 10_000).default(365),

  NOTIFICATION_RETENTION_DAYS: wholeNumber(0, 10_000).default(90),
  CHANGE_RETENTION_DAYS: wholeNumber(0, 10_000).default(30),
  WEBHOOK_RETENTION_DAYS: wholeNumber(0, 10_000).default(30),
  API_LOG_RETENTION_DAYS: wholeNumber(0, 10_000).default(30),
  OTEL_EXPORTER_OTLP_ENDPOINT: httpUrl.optional(),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: httpUrl.optional(),
  OTEL_EXPORTER_OTLP_PROTOCOL: z
    .enum(['http/protobuf', 'http/json'], 'must be http/protobuf or http/json')
    .default('http/protobuf'),
  OTEL_EXPORTER_OTLP_HEADERS: z.string().optional(),
  OTEL_SERVICE_NAME: z.string().default('voltrail'),
  OTEL_SDK_DISABLED: flag.default(false),

  POLL_ENABLED: flag.default(true),
  POLL_LIST_INTERVAL_S: number(10, 3600).default(60),
  POLL_DRIVING_INTERVAL_S: number(5, 600).default(60),
  POLL_CHARGING_INTERVAL_S: number(10, 3600).default(600),
  POLL_SLEEP_PAUSE_S: number(960, 86_400).default(1260),
  POLL_STREAM_STALE_S: number(60, 86_400).default(900),
  POLL_CONCURRENCY: wholeNumber(1, 200).default(16),

  NOMINATIM_URL: httpUrl.optional(),
  NOMINATIM_INTERVAL_S: number(1, 3600).default(15),

  EIA_API_KEY: text.optional(),
  EIA_BASE_URL: origin.default('https://api.eia.gov'),
  EIA_SERIES: text.default('EMM_EPMR_PTE_NUS_DPG'),

  PRICE_SOURCES_ENABLED: flag.default(true),
  ENERGY_CHARTS_API_URL: origin.default('https://api.energy-charts.info'),
  NORD_POOL_API_URL: origin.default('https://dataportal-api.nordpoolgroup.com'),
  OCTOPUS_API_URL: origin.default('https://api.octopus.energy'),
  TIBBER_API_URL: origin.default('https://api.tibber.com'),
  AMBER_API_URL: origin.default('https://api.amber.com.au'),

  TELEGRAM_API_URL: origin.default('https://api.telegram.org'),
  PUSHOVER_API_URL: origin.default('https://api.pushover.net'),

  BACKUP_S3_ENDPOINT: origin.optional(),
  BACKUP_S3_REGION: text.regex(/^[\w-]+$/, 'must be a region, such as eu-central-1').default('us-east-1'),
  BACKUP_S3_BUCKET: text
    .regex(/^\w[\w.-]*$/, 'must be the name of a bucket, without scheme or path')
    .optional(),
  BACKUP_S3_PREFIX: text
    .regex(/^\w[\w.-]*(\/\w[\w.-]*)*$/, 'must be a folder without outer slashes, such as backups/voltrail')
    .default('voltrail'),
  BACKUP_S3_ACCESS_KEY_ID: text.optional(),
  BACKUP_S3_SECRET_ACCESS_KEY: text.optional(),

  AI_FEATURES: list
    .pipe(z.array(z.enum(AI_FEATURES, 'must list only chat, summaries, rules and mcp')))
    .default([]),
  AI_PROVIDER: z
    .enum(
      ['openai', 'anthropic', 'ollama', 'openai-compatible'],
      'must be openai, anthropic, ollama or openai-compatible',
    )
    .optional(),
  AI_BASE_URL: url('http', 'https').optional(),
  AI_MODEL: text.optional(),
  AI_API_KEY: text.optional(),
  AI_RATE_LIMIT_PER_MIN: wholeNumber(0, 100_000).default(10),
  AI_DAILY_BUDGET_USD: number(0, 1_000_000).optional(),
  AI_INPUT_USD_PER_MTOK: number(0, 10_000).optional(),
  AI_OUTPUT_USD_PER_MTOK: number(0, 10_000).optional(),
  AI_REDACTION_ENABLED: flag.default(true),
  AI_TIMEOUT_S: number(0.1, 1800).default(120),

  DRIVE_MAX_STOP_S: number(0, 3600).default(30),
  DRIVE_MAX_SILENCE_S: number(60, 86_400).default(900),
  DRIVE_MIN_DISTANCE_M: number(0, 10_000).default(10),
  DRIVE_MAX_UNSEEN_START_M: number(0, 1_000_000).default(20_000),
  SESSION_SETTLE_S: number(0, 600).default(60),

  LOG_LEVEL: z
    .enum(['debug', 'info', 'warn', 'error', 'silent'], 'must be debug, info, warn, error or silent')
    .default('info'),
  LOG_FORMAT: z.enum(['json', 'pretty'], 'must be json or pretty').optional(),
});

/** What set-up can store (`STORABLE`) changes while the server runs, so read it where it is used. */
export type Config = z.output<typeof ConfigSchema>;
