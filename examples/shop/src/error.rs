use tool_runtime::ToolError;

#[derive(Debug, thiserror::Error, ToolError)]
pub(crate) enum CustomerError {
    #[error("No customer matches {wanted}.")]
    #[tool_error(
        not_found,
        hint = "Check the spelling.",
        use_instead = "search_customers"
    )]
    NoCustomer {
        wanted: String,
        #[tool_error(did_you_mean)]
        near: Vec<String>,
    },
    #[error(transparent)]
    #[tool_error(database_error)]
    Database(#[from] rusqlite::Error),
}

#[derive(Debug, thiserror::Error, ToolError)]
pub(crate) enum OrderError {
    #[error("There is no order {0}.")]
    #[tool_error(not_found, use_instead = "search_orders")]
    NoOrder(String),
    #[error("{0} has been shipped, so it cannot be cancelled.")]
    #[tool_error(conflict, code = "already_shipped", use_instead = "refund_order")]
    Shipped(String),
    #[error("{0} has not been shipped. Cancelling it returns the money.")]
    #[tool_error(conflict, code = "not_shipped", use_instead = "cancel_order")]
    NotShipped(String),
    #[error("The money for {0} has already been returned.")]
    #[tool_error(
        conflict,
        code = "already_paid_back",
        hint = "Tell the user; there is nothing left to do."
    )]
    PaidBack(String),
    #[error(transparent)]
    #[tool_error(database_error)]
    Database(#[from] rusqlite::Error),
}
