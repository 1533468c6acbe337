import { ProxyTracerProvider, type Tracer } from '@opentelemetry/api';
import type { SpanExporter } from '@opentelemetry/sdk-trace-base';
import type { Logger } from 'pino';
import { messageOf } from '../domain/errors.js';
import type { Config } from './config/index.js';
import { VERSION } from './package.js';

export interface Tracing {
  tracer: Tracer;
  /** Sends the spans that are still waiting. Never rejects. */
  close(): Promise<void>;
}

const NAME = 'voltrail';

/** The exporter reads the process's environment by itself, but would miss what is only in `.env`. */
async function otlpExporter(config: Config): Promise<SpanExporter | undefined> {
  const base = config.OTEL_EXPORTER_OTLP_ENDPOINT?.replace(/\/+$/, '');
  const url = config.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? (base && `${base}/v1/traces`);
  if (!url || config.OTEL_SDK_DISABLED) return undefined;
  const { parseKeyPairsIntoRecord } = await import('@opentelemetry/core');
  const { OTLPTraceExporter } = await (config.OTEL_EXPORTER_OTLP_PROTOCOL === 'http/json'
    ? import('@opentelemetry/exporter-trace-otlp-http')
    : import('@opentelemetry/exporter-trace-otlp-proto'));
  return new OTLPTraceExporter({ url, headers: parseKeyPairsIntoRecord(config.OTEL_EXPORTER_OTLP_HEADERS) });
}

/** Without a collector or an exporter, the SDK is never loaded. Nothing is registered globally. */
export async function openTracing(config: Config, log: Logger, given?: SpanExporter): Promise<Tracing> {
  const exporter = given ?? (await otlpExporter(config));
  if (!exporter) return { tracer: new ProxyTracerProvider().getTracer(NAME), close: async () => {} };

  const sdk = await import('@opentelemetry/sdk-trace-base');
  const { detectResources, envDetector, resourceFromAttributes } = await import('@opentelemetry/resources');
  const provider = new sdk.BasicTracerProvider({
    resource: detectResources({ detectors: [envDetector] }).merge(
      resourceFromAttributes({ 'service.name': config.OTEL_SERVICE_NAME, 'service.version': VERSION }),
    ),
    spanProcessors: [given ? new sdk.SimpleSpanProcessor(exporter) : new sdk.BatchSpanProcessor(exporter)],
  });
  return {
    tracer: provider.getTracer(NAME, VERSION),
    close: () =>
      provider
        .shutdown()
        .catch((error) =>
          log.warn({ cause: messageOf(error) }, 'The last spans did not reach the collector'),
        ),
  };
}
