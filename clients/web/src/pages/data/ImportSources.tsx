import { FileInput, List, Progress, Text } from '@mantine/core';
import { useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { Form, type FormValues, messageOf, Panel, toast, useAction } from '../../kit';
import { CURRENCY, DRY_RUN, fileFields } from './import-form';
import { LOGGERS } from './import-loggers';
import { uploadImport } from './import-upload';

export function ImportFiles() {
  const queries = useQueryClient();
  const [files, setFiles] = useState<File[]>([]);
  const [sending, setSending] = useState<{ label: string; fraction: number } | null>(null);

  // A file that fails stays chosen, so that it can be sent again without the others.
  async function submit(options: FormValues): Promise<void> {
    if (files.length === 0) throw new Error('Choose at least one file.');
    const failed = new Map<File, string>();
    for (const [index, file] of files.entries()) {
      const label = `Uploading ${file.name} (${index + 1} of ${files.length})`;
      setSending({ label, fraction: 0 });
      await uploadImport(file, options, (fraction) => setSending({ label, fraction })).catch((error) =>
        failed.set(file, `${file.name}: ${messageOf(error)}`),
      );
      void queries.invalidateQueries({ queryKey: ['imports.list'] });
    }
    setSending(null);
    setFiles([...failed.keys()]);
    if (failed.size > 0) throw new Error([...failed.values()].join(' '));
    toast('Uploaded. The import goes on if you leave this page');
  }

  return (
    <Panel title="From files">
      <List size="sm" spacing="xs" listStyleType="none" p={0} aria-label="What to bring from each logger">
        {Object.values(LOGGERS).map(({ title, bring }) => (
          <List.Item key={title}>
            <b>{title}:</b> {bring}
          </List.Item>
        ))}
      </List>
      <FileInput
        label="Files"
        description="Any of these, or a Voltrail export. Leave a zip or gz file packed"
        placeholder="Choose files"
        multiple
        clearable
        clearButtonProps={{ 'aria-label': 'Clear the files' }}
        disabled={sending !== null}
        value={files}
        onChange={setFiles}
      />
      {sending && (
        <div>
          <Text size="sm">{sending.label}</Text>
          <Progress aria-label={sending.label} value={sending.fraction * 100} />
        </div>
      )}
      <Form fields={fileFields({})} columns={2} submitLabel="Import files" onSubmit={submit} />
    </Panel>
  );
}

export function ImportDatabase() {
  const start = useAction('imports.teslamate', { success: 'Import started' });
  return (
    <Panel title="From TeslaMate's database">
      <Text size="sm" c="dimmed">
        For administrators. The database is only read, and must be reachable from Voltrail's server.
      </Text>
      <Form
        fields={[
          {
            name: 'url',
            label: 'Database URL',
            type: 'password',
            required: true,
            hint: 'postgres://USER:PASSWORD@HOST:PORT/DATABASE',
          },
          CURRENCY,
          DRY_RUN,
        ]}
        submitLabel="Import database"
        onSubmit={(values) => start.mutateAsync(values)}
      />
    </Panel>
  );
}
