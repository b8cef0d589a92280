pub mod ask;
pub mod doctor;
pub mod export;
pub mod hook;
pub mod install;
