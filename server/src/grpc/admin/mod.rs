//! The service that operators call.

mod dead;
mod diagnosis;
mod listing;
mod overview;
mod verdict;
mod views;

use std::sync::Arc;

use onereply_proto::v1::{self as api, admin_service_server::AdminService};
use tonic::{Request, Response, Status};

use super::convert;
use crate::{
    rules::{Inspect, Inspected, Name, Revoke},
    runtime::Runtime,
};

type Reply<T> = Result<Response<T>, Status>;

pub struct Admin(pub Arc<Runtime>);

#[tonic::async_trait]
impl AdminService for Admin {
    async fn get_overview(
        &self,
        _: Request<api::GetOverviewRequest>,
    ) -> Reply<api::GetOverviewResponse> {
        Ok(Response::new(overview::of(&self.0)))
    }

    async fn list_conversations(
        &self,
        request: Request<api::ListConversationsRequest>,
    ) -> Reply<api::ListConversationsResponse> {
        self.0.await_startup().await?;
        Ok(Response::new(
            listing::conversations(&self.0, request.into_inner()).await,
        ))
    }

    async fn get_conversation(
        &self,
        request: Request<api::GetConversationRequest>,
    ) -> Reply<api::GetConversationResponse> {
        let request = request.into_inner();
        let name = Name::checked(&request.bot, &request.conversation, self.0.limits())?;
        let (shown, served) = (name.clone(), overview::is_served(&self.0, name.bot()));
        let board = self.0.board.clone();
        let describe = move |seen: Inspected| {
            views::detail(&board, &shown, seen, served, request.include_bodies)
        };
        Ok(Response::new(self.0.call(&name, Inspect(describe)).await?))
    }

    async fn list_holders(
        &self,
        request: Request<api::ListHoldersRequest>,
    ) -> Reply<api::ListHoldersResponse> {
        self.0.await_startup().await?;
        Ok(Response::new(listing::holders(
            &self.0,
            &request.into_inner(),
        )))
    }

    async fn list_dead_letters(
        &self,
        request: Request<api::ListDeadLettersRequest>,
    ) -> Reply<api::ListDeadLettersResponse> {
        self.0.await_startup().await?;
        Ok(Response::new(
            dead::list(&self.0, &request.into_inner()).await?,
        ))
    }

    async fn steer(&self, request: Request<api::SteerRequest>) -> Reply<api::SteerResponse> {
        let control = request.into_inner().control.unwrap_or_default();
        let (name, control) = convert::control(control, self.0.limits())?;
        self.0.call(&name, control).await?;
        let summary = Some(views::current_row(&self.0, &name).await?);
        Ok(Response::new(api::SteerResponse { summary }))
    }

    async fn revoke_lease(
        &self,
        request: Request<api::RevokeLeaseRequest>,
    ) -> Reply<api::RevokeLeaseResponse> {
        let request = request.into_inner();
        let name = Name::checked(&request.bot, &request.conversation, self.0.limits())?;
        if request.fence == 0 {
            return Err(Status::invalid_argument(
                "fence is required: that of the turn to end",
            ));
        }
        let revoked = self
            .0
            .call(
                &name,
                Revoke {
                    fence: request.fence,
                },
            )
            .await?;
        Ok(Response::new(api::RevokeLeaseResponse { revoked }))
    }

    async fn resolve_dead_letters(
        &self,
        request: Request<api::ResolveDeadLettersRequest>,
    ) -> Reply<api::ResolveDeadLettersResponse> {
        self.0.await_startup().await?;
        Ok(Response::new(
            dead::resolve(&self.0, &request.into_inner()).await?,
        ))
    }

    async fn diagnose(&self, _: Request<api::DiagnoseRequest>) -> Reply<api::DiagnoseResponse> {
        let findings = diagnosis::findings(&self.0);
        Ok(Response::new(api::DiagnoseResponse { findings }))
    }
}
