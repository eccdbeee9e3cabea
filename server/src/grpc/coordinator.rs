//! The service that bots call.

use std::{future::pending, sync::Arc};

use onereply_proto::v1::{self as api, coordinator_service_server::CoordinatorService};
use tonic::{Request, Response, Status, Streaming};

use super::{Calls, batch};

type Reply<T> = Result<Response<T>, Status>;

pub struct Coordinator(pub Arc<Calls>);

#[tonic::async_trait]
impl CoordinatorService for Coordinator {
    async fn arrive(&self, request: Request<api::ArriveRequest>) -> Reply<api::ArriveResponse> {
        self.0.arrive(request.into_inner()).await.map(Response::new)
    }

    async fn try_acquire(
        &self,
        request: Request<api::TryAcquireRequest>,
    ) -> Reply<api::TryAcquireResponse> {
        self.0
            .try_acquire(request.into_inner(), pending())
            .await
            .map(Response::new)
    }

    async fn check_version(
        &self,
        request: Request<api::CheckVersionRequest>,
    ) -> Reply<api::CheckVersionResponse> {
        self.0
            .check_version(request.into_inner(), pending())
            .await
            .map(Response::new)
    }

    async fn commit(&self, request: Request<api::CommitRequest>) -> Reply<api::CommitResponse> {
        self.0.commit(request.into_inner()).await.map(Response::new)
    }

    async fn ack(&self, request: Request<api::AckRequest>) -> Reply<api::AckResponse> {
        self.0.ack(request.into_inner()).await.map(Response::new)
    }

    async fn release(&self, request: Request<api::ReleaseRequest>) -> Reply<api::ReleaseResponse> {
        self.0
            .release(request.into_inner())
            .await
            .map(Response::new)
    }

    async fn control(&self, request: Request<api::ControlRequest>) -> Reply<api::ControlResponse> {
        self.0
            .control(request.into_inner())
            .await
            .map(Response::new)
    }

    type BatchStream = batch::Responses;

    async fn batch(
        &self,
        request: Request<Streaming<api::BatchRequest>>,
    ) -> Reply<Self::BatchStream> {
        Ok(Response::new(batch::serve(
            self.0.clone(),
            request.into_inner(),
        )))
    }
}
