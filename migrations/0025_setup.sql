-- What set-up cannot tell from anything else.
alter table install
  add column setup_way text,
  add column saved_sealing_key text,
  add column registered_public_key text;

alter table synced_vehicles add column pairing text;
