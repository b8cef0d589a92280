pub mod ask;
pub mod hook;
pub mod mcp;
