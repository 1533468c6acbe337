import { Alert, Button, Grid, Group, Loader, NavLink, Stack, Textarea } from '@mantine/core';
import { type ReactNode, type SyntheticEvent, useState } from 'react';
import { useSearchParams } from 'wouter';
import { ConfirmButton, Empty, Loaded, Page, Panel, useAction, useApi, useFormat } from '../../kit';
import { Turn } from './Turn';
import { useChat } from './use-chat';

export default function Helix(): ReactNode {
  const format = useFormat();
  const [search, setSearch] = useSearchParams();
  const session = Number(search.get('session')) || undefined;
  const choose = (id?: number): void => setSearch(id ? { session: String(id) } : {});
  const sessions = useApi('chatbot.sessions');
  const history = useApi('chatbot.history', { session_id: session }, { enabled: session !== undefined });
  const remove = useAction('chatbot.deleteSession');
  const { pending, problem, ask, stop } = useChat(session, choose);
  const [question, setQuestion] = useState('');
  const messages = (history.data ?? []).filter(({ id }) => !pending || id <= pending.after);

  async function submit(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    if (pending || !question.trim()) return;
    setQuestion('');
    if (!(await ask(question, messages.at(-1)?.id ?? 0))) setQuestion((typed) => typed || question);
  }

  function forget(id: number): void {
    choose();
    remove.mutate({ session_id: id });
  }

  return (
    <Page
      title="Helix"
      subtitle="Ask about your cars. It can be wrong, and it changes nothing until you confirm."
      actions={
        session &&
        !pending && (
          <>
            <ConfirmButton danger question="Delete this conversation?" onConfirm={() => forget(session)}>
              Delete
            </ConfirmButton>
            <Button variant="default" onClick={() => choose()}>
              New conversation
            </Button>
          </>
        )
      }
    >
      <Grid>
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Panel>
            <Stack role="log" aria-label="Conversation" aria-busy={pending !== undefined}>
              {session && (
                <Loaded query={history}>
                  {() => messages.map((message) => <Turn key={message.id} message={message} />)}
                </Loaded>
              )}
              {!session && !pending && <Empty>Try: what did charging cost last month?</Empty>}
              {pending && (
                <>
                  <Turn message={{ role: 'user', content: pending.question, calls: [], proposals: [] }} />
                  <Turn message={{ role: 'assistant', content: pending.answer, calls: [], proposals: [] }} />
                  <Loader type="dots" size="sm" role="img" aria-label="Answering" />
                </>
              )}
            </Stack>
            {problem && <Alert color="red">{problem}</Alert>}
            <form onSubmit={submit}>
              <Textarea
                label="Your question"
                autosize
                minRows={2}
                value={question}
                onChange={(event) => setQuestion(event.target.value)}
                onKeyDown={(event) =>
                  event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing && submit(event)
                }
              />
              <Group justify="flex-end" mt="xs">
                {pending ? (
                  <Button key="stop" variant="default" onClick={stop}>
                    Stop
                  </Button>
                ) : (
                  <Button key="ask" type="submit">
                    Ask
                  </Button>
                )}
              </Group>
            </form>
          </Panel>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4 }}>
          <Panel title="Conversations">
            <Loaded query={sessions} empty="None yet.">
              {(rows) =>
                rows.map((row) => (
                  <NavLink
                    key={row.id}
                    component="button"
                    label={row.title}
                    description={format.dateTime(row.updated_at)}
                    active={row.id === session}
                    disabled={pending !== undefined}
                    noWrap
                    onClick={() => pending || choose(row.id)}
                  />
                ))
              }
            </Loaded>
          </Panel>
        </Grid.Col>
      </Grid>
    </Page>
  );
}
