-- A link may hold a hosted relay's token in place of Tesla's pair. Such a token has no end.
alter table vendor_links
  add column relay text,
  add column relay_stream jsonb,
  alter column expires_at drop not null;
