import { Modal } from '@mantine/core';
import { type SudoToken, VoltrailError } from '@voltrail/client';
import { api } from './api';
import { Form } from './Form';
import { createStore, useStore } from './store';

const waiting = createStore<((confirmed: boolean) => void)[]>([]);
// Kept in memory only, so a reload asks again.
let token: SudoToken | undefined;

function headers(): Record<string, string> {
  return token ? { 'x-sudo-token': token.sudo_token } : {};
}

function answer(confirmed: boolean): void {
  for (const resume of waiting.get()) resume(confirmed);
  waiting.set([]);
}

/** Runs a request; if the server wants a fresh TOTP code, asks for one and runs it again. */
export async function withSudo<T>(request: (headers: Record<string, string>) => Promise<T>): Promise<T> {
  try {
    return await request(headers());
  } catch (error) {
    if (!(error instanceof VoltrailError && error.code === 'SUDO_REQUIRED')) throw error;
    token = undefined;
    const confirmed = await new Promise<boolean>((resume) => waiting.set([...waiting.get(), resume]));
    if (!confirmed) throw new Error('Nothing was changed: this action needs a two-factor code');
    return request(headers());
  }
}

export function SudoPrompt() {
  return (
    <Modal
      opened={useStore(waiting).length > 0}
      onClose={() => answer(false)}
      title="Confirm it is you"
      zIndex={400}
    >
      <Form
        fields={[
          {
            name: 'code',
            label: 'Two-factor code',
            type: 'text',
            required: true,
            hint: 'From your authenticator app, or a backup code',
          },
        ]}
        submitLabel="Confirm"
        onSubmit={async ({ code }) => {
          token = await api.totp.sudo({ code: String(code).trim() });
          answer(true);
        }}
      />
    </Modal>
  );
}
