-- What the model provider has cost, with the reservations of calls whose usage is not known.
create table ai_usage (
  day integer primary key, -- UTC days since 1970
  spent_micro_usd bigint not null
);
