import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { FormButton, IfMayChange, Loaded, Page, Sections, useAction, useApi } from '../../kit';
import { FeedCard } from './FeedCard';
import { newFeed, newFeedFields, newFeedValues } from './feed-form';
import { WhatIf } from './WhatIf';

function AddFeed(): ReactNode {
  const sources = useApi('priceFeeds.sources').data;
  const currency = useApi('settings.get').data?.currency;
  const create = useAction('priceFeeds.create', { success: 'Feed added' });
  if (!sources) return null;
  return (
    <FormButton
      label="Add feed"
      fields={newFeedFields(sources)}
      initial={newFeedValues(sources, currency)}
      submitLabel="Add"
      onSubmit={(values) => create.mutateAsync(newFeed(values, sources))}
    />
  );
}

function Feeds(): ReactNode {
  // Prices arrive in the background, most of all just after a feed was added.
  const feeds = useApi('priceFeeds.list', {}, { refetchMs: 5000 });
  const sources = useApi('priceFeeds.sources').data;
  return (
    <Loaded
      query={feeds}
      empty="No feeds yet. If your price changes by the hour, add one. It prices your charges and shows the cheap hours. Until then, nothing is fetched."
    >
      {(rows) => (
        <Stack>
          {rows.map((feed) => {
            const source = sources?.find(({ name }) => name === feed.source);
            return source && <FeedCard key={feed.id} feed={feed} source={source} />;
          })}
        </Stack>
      )}
    </Loaded>
  );
}

export default function Prices(): ReactNode {
  return (
    <Page
      title="Prices"
      actions={
        <IfMayChange>
          <AddFeed />
        </IfMayChange>
      }
    >
      <Sections
        tabs={[
          { value: 'feeds', label: 'Feeds', content: <Feeds /> },
          { value: 'what-if', label: 'What if', content: <WhatIf /> },
        ]}
      />
    </Page>
  );
}
