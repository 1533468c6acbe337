import type { ReactNode } from 'react';
import { Page, Sections } from '../../kit';
import { Channels } from './Channels';
import { Deliveries } from './Deliveries';
import { Inbox } from './Inbox';
import { Rules } from './Rules';
import { Schedules } from './Schedules';

export default function Alerts(): ReactNode {
  return (
    <Page title="Alerts" subtitle="What your cars tell you, and where it is sent">
      <Sections
        tabs={[
          { value: 'inbox', label: 'Inbox', content: <Inbox /> },
          { value: 'rules', label: 'Rules', content: <Rules /> },
          { value: 'channels', label: 'Channels', content: <Channels /> },
          { value: 'schedules', label: 'Schedules', content: <Schedules /> },
          { value: 'deliveries', label: 'Deliveries', content: <Deliveries /> },
        ]}
      />
    </Page>
  );
}
