import { type DestinationStream, type Logger, pino } from 'pino';
import pretty from 'pino-pretty';
import { codeOf } from '../domain/errors.js';
import type { Config } from './config/index.js';

// Drivers hang whole requests, rows and credentials on their errors, so only these parts are logged.
function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const cause = error.cause instanceof Error ? error.cause.message : undefined;
  return { type: error.name, message: error.message, code: codeOf(error), cause, stack: error.stack };
}

/** JSON lines for machines, and readable text on a terminal. */
export function createLogger(config: Config, output: NodeJS.WriteStream | DestinationStream): Logger {
  const onTerminal = 'isTTY' in output && output.isTTY;
  const readable = config.LOG_FORMAT ? config.LOG_FORMAT === 'pretty' : onTerminal;
  return pino(
    {
      level: config.LOG_LEVEL,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError },
    },
    readable
      ? pretty({ destination: output, colorize: onTerminal, singleLine: true, translateTime: 'SYS:HH:MM:ss' })
      : output,
  );
}
