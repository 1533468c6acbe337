import { Modal } from '@mantine/core';
import { Form } from './Form';
import { useStore } from './store';
import { answer, submitCode, waiting } from './sudo';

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
        onSubmit={({ code }) => submitCode(code.trim())}
      />
    </Modal>
  );
}
