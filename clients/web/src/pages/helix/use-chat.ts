import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { api, messageOf } from '../../kit';
import { streamAnswer } from './stream';

export interface Pending {
  question: string;
  answer: string;
  /** The id of the message before it, so that a refreshed history does not show it twice. */
  after: number;
}

interface Chat {
  pending: Pending | undefined;
  problem: string | undefined;
  /** False when the question got no whole answer. */
  ask(question: string, after: number): Promise<boolean>;
  stop(): void;
}

export function useChat(session: number | undefined, onSession: (id: number) => void): Chat {
  const queries = useQueryClient();
  const running = useRef<AbortController>(null);
  const [pending, setPending] = useState<Pending>();
  const [problem, setProblem] = useState<string>();
  useEffect(() => () => running.current?.abort(), []);

  async function ask(question: string, after: number): Promise<boolean> {
    running.current = new AbortController();
    const { signal } = running.current;
    let answer = '';
    const show = (): void => setPending({ question, answer, after });
    setProblem(undefined);
    show();
    try {
      for await (const event of streamAnswer(
        { message: question, session_id: session, request_id: String(Math.random()) },
        signal,
      )) {
        if (event.event === 'text') {
          answer += event.text;
          show();
        } else if (event.event === 'done') {
          const input = { session_id: event.session_id };
          queries.setQueryData(['chatbot.history', input], await api.chatbot.history(input));
          onSession(event.session_id);
          return true;
        }
      }
      setProblem('The connection was lost before the answer ended.');
    } catch (error) {
      if (!signal.aborted) setProblem(messageOf(error));
    } finally {
      setPending(undefined);
      void queries.invalidateQueries({ queryKey: ['chatbot.sessions'] });
    }
    return false;
  }

  return { pending, problem, ask, stop: () => running.current?.abort() };
}
