-- The install's private keys, always sealed: the partner key, and the authority behind the stream's certificate.
create table keyring (
  name text primary key,
  public_part text not null,
  private_part text not null
);

-- What was last sent to a car, and when it is to be sent again.
alter table vehicle_streams
  add column digest text,
  add column resends integer not null default 0,
  add column resend_at timestamptz;
