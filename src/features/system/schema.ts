import { z } from 'zod';
import { AI_FEATURES } from '../../platform/config/index.js';
import { Timestamp } from '../../platform/procedure/index.js';
import { REFUSAL_REASONS } from '../../signals/index.js';
import { LinkStatus } from '../connection/index.js';

const Condition = z
  .enum(['ok', 'degraded'])
  .meta({ id: 'SystemCondition', description: 'Whether a part of the server works fully' });

export const SystemStatus = z
  .object({
    status: Condition,
    uptime_seconds: z.number(),
    database: Condition,
    tesla_api: LinkStatus.shape.state.describe("The caller's link. Tesla is not called"),
  })
  .meta({ id: 'SystemStatus', description: 'The state of the server, its database and its link to Tesla' });

export const SystemHealth = z
  .object({
    status: Condition,
    components: z.array(
      z
        .object({ name: z.string(), healthy: z.boolean() })
        .meta({ id: 'SystemComponent', description: 'One part of the server, and whether it works' }),
    ),
  })
  .meta({ id: 'SystemHealth', description: 'Whether the server and each of its parts work' });
export type SystemHealth = z.infer<typeof SystemHealth>;

export const SystemVersion = z
  .object({
    version: z.string(),
    commit: z.string().nullable().describe('The setting BUILD_COMMIT'),
    build_date: z.string().nullable().describe('The setting BUILD_DATE'),
    node_version: z.string(),
    ai_features: z
      .array(
        z
          .enum(AI_FEATURES)
          .meta({ id: 'AiFeature', description: "An AI feature that the server's settings can turn on" }),
      )
      .describe('Those that are on'),
  })
  .meta({
    id: 'SystemVersion',
    description: "The server's version and build, and the AI features that are on",
  });

export const SystemWorker = z
  .object({
    name: z.string(),
    healthy: z.boolean(),
    interval_s: z.number(),
    runs: z.int(),
    failures: z.int(),
    last_run_at: Timestamp.nullable(),
    last_error: z.string().nullable(),
  })
  .meta({ id: 'SystemWorker', description: 'A recurring job of the server, and how its runs went' });

export const StreamRefusal = z
  .object({
    reason: z
      .enum(REFUSAL_REASONS)
      .meta({ id: 'StreamRefusalReason', description: 'Why a connection to the streaming port was refused' }),
    detail: z.string().nullable().describe("TLS's code for the fault, or why the certificate is no car's"),
    subject: z.string().nullable().describe('The name in the certificate: for a car, its VIN'),
    issuer: z.string().nullable(),
    address: z.string().nullable().describe("The latest caller's, or that of a balancer in between"),
    count: z.int(),
    first_at: Timestamp,
    last_at: Timestamp,
  })
  .meta({
    id: 'StreamRefusal',
    description: 'Connections to the streaming port that were refused for one reason',
  });

export const ErrorCatalogEntry = z
  .object({ code: z.string(), status: z.int32(), description: z.string() })
  .meta({
    id: 'ErrorCatalogEntry',
    description: 'An error code that the API can give, with its HTTP status',
  });

export const ConfigValidation = z
  .object({ valid: z.boolean(), errors: z.array(z.string()), warnings: z.array(z.string()) })
  .meta({ id: 'ConfigValidation', description: "What is wrong or doubtful in the server's configuration" });

export const TelemetryStatus = z
  .object({
    enabled: z.boolean().describe('Whether the MQTT link is up. HTTP ingest always is'),
    total_records: z.int().describe('Signals that this replica has stored since it started'),
    last_ingested_at: Timestamp.nullable().describe("The car's time on the newest signal in the log"),
  })
  .meta({ id: 'TelemetryStatus', description: 'How many signals are stored, and when the last one came' });
