//! Every format, through the public API.

mod broken;
mod broken_properties;
mod calls;
mod declarations;
mod dialects;
mod faults;
mod judges;
mod names;
mod other_languages;
mod parts;
mod properties;
mod replies;
mod requests;
mod schema_faults;
mod stops;
mod streams;
mod support;
mod text_calls;
mod vendor;
