//! What the server answers.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Query as UrlQuery, State};
use axum::http::{StatusCode, header};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde_json::{Value, json};
use tafl_engine::{Dice, Game};
use tokio::sync::Semaphore;

use crate::archive::{Archive, Filter, RUN};
use crate::shelf::Shelf;
use crate::thinking::{self, LEVELS};
use crate::variants::Variant;
use crate::view::{self, Query};

const MAX_BODY_BYTES: usize = 128 << 10;
const MAX_FILE_BYTES: usize = 8 << 20;
/// How long a search waits for its turn.
const PATIENCE: Duration = Duration::from_secs(10);

macro_rules! files {
    ($kind:literal: $($name:literal),*) => { [$(($name, $kind, include_str!(concat!("../web/", $name)))),*] };
}

pub(crate) struct App {
    pub shelf: Shelf,
    pub first_variant: String,
    pub is_chosen: bool,
    pub searches: Arc<Semaphore>,
    pub is_local: bool,
}

type Shared = State<Arc<App>>;
type Refusal = (StatusCode, String);
type Answer = Result<Json<Value>, Refusal>;
type Job = fn(&Question) -> tafl_records::Result<Value>;

/// A request, with what it names.
struct Question {
    query: Query,
    variant: Arc<Variant>,
    archive: Option<Arc<Archive>>,
    game: Game,
    stop: Arc<AtomicBool>,
}

fn bad_request(error: tafl_records::Error) -> Refusal {
    (StatusCode::BAD_REQUEST, error.to_string())
}

fn variant(app: &App, id: &str) -> Result<Arc<Variant>, Refusal> {
    app.shelf
        .variant(id)
        .ok_or_else(|| (StatusCode::NOT_FOUND, "This server has no such variant. Reload the page.".to_owned()))
}

fn answer(app: &App, query: Query, job: Job, stop: Arc<AtomicBool>) -> Answer {
    let variant = variant(app, &query.variant)?;
    let archive = app.shelf.archive(query.archive.as_deref().unwrap_or(RUN));
    let game = query.replay(&variant.rules).map_err(bad_request)?;
    job(&Question { query, variant, archive, game, stop }).map(Json).map_err(bad_request)
}

/// A question about a game that needs no search.
fn quick(job: Job) -> MethodRouter<Arc<App>> {
    post(async move |State(app): Shared, Json(query): Json<Query>| answer(&app, query, job, Arc::default()))
}

/// Stops a search whose request has gone away.
struct Leash(Arc<AtomicBool>);

impl Drop for Leash {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Long work waits its turn, and runs on a thread of its own.
async fn in_turn(app: Arc<App>, work: impl FnOnce(&App, Arc<AtomicBool>) -> Answer + Send + 'static) -> Answer {
    let turn = tokio::time::timeout(PATIENCE, app.searches.clone().acquire_owned()).await;
    let turn =
        turn.map_err(|_| (StatusCode::SERVICE_UNAVAILABLE, "the computer is busy with other searches".to_owned()))?;
    let leash = Leash(Arc::default());
    let stop = leash.0.clone();
    let search = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        work(&app, stop)
    });
    search.await.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
}

/// A question that needs a search.
fn slow(job: Job) -> MethodRouter<Arc<App>> {
    post(async move |State(app): Shared, Json(query): Json<Query>| {
        in_turn(app, move |app, stop| answer(app, query, job, stop)).await
    })
}

async fn start(State(app): Shared) -> Json<Value> {
    Json(json!({
        "variants": app.shelf.variants().iter().map(|variant| variant.describe()).collect::<Vec<_>>(),
        "first_variant": app.first_variant,
        "is_chosen": app.is_chosen,
        "levels": LEVELS.iter().map(|level| json!({ "name": level.name, "sight": level.sight })).collect::<Vec<_>>(),
        "run": app.shelf.archive(RUN).map(|run| run.describe()),
        "max_file_bytes": MAX_FILE_BYTES,
    }))
}

#[derive(Deserialize)]
struct Upload {
    name: String,
    variant: String,
}

async fn open(State(app): Shared, UrlQuery(upload): UrlQuery<Upload>, bytes: Bytes) -> Answer {
    let chosen = variant(&app, &upload.variant)?;
    in_turn(app, move |app, _| app.shelf.open(&upload.name, &bytes, &chosen).map(Json).map_err(bad_request)).await
}

fn found(value: Option<Value>) -> Answer {
    value
        .map(Json)
        .ok_or_else(|| (StatusCode::NOT_FOUND, "The server does not hold these games. Open them again.".to_owned()))
}

async fn list_games(State(app): Shared, Path(archive): Path<String>, UrlQuery(filter): UrlQuery<Filter>) -> Answer {
    found(app.shelf.archive(&archive).map(|archive| archive.page(&filter)))
}

async fn one_game(State(app): Shared, Path((archive, index)): Path<(String, usize)>) -> Answer {
    found(app.shelf.archive(&archive).and_then(|archive| archive.game(index)))
}

fn otg(Question { query, archive, game, .. }: &Question) -> tafl_records::Result<Value> {
    view::otg(game, archive.as_ref().and_then(|archive| archive.record(query)))
}

fn computer_move(Question { query, variant, game, stop, .. }: &Question) -> tafl_records::Result<Value> {
    // People want another game each time, so these dice alone have no seed.
    let mut dice = Dice::new(RandomState::new().hash_one(0));
    Ok(json!(thinking::choose(variant, game, query.level, &mut dice, stop)?.to_string()))
}

fn analysis(Question { query, variant, archive, game, stop }: &Question) -> tafl_records::Result<Value> {
    Ok(thinking::analysis(variant, archive.as_deref(), &query.live(game), stop))
}

pub(crate) fn router(app: Arc<App>) -> Router {
    let scripts = files!("text/javascript": "analysis.js", "api.js", "board.js", "dom.js", "drag.js", "explore.js", "graph.js", "help.js",
 "library.js", "main.js", "own-game.js", "play.js", "puzzles.js", "review.js", "setup.js", "storage.js", "turns.js");
    let others = [
        files!("text/html": "index.html"),
        files!("text/css": "page.css"),
        files!("text/css": "board.css"),
        files!("text/css": "explore.css"),
        files!("text/css": "layout.css"),
        files!("image/svg+xml": "icon.svg"),
    ];
    let mut router = Router::new();
    for (name, kind, text) in scripts.into_iter().chain(others.into_iter().flatten()) {
        let file = async move || ([(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))], text);
        router = router.route(&format!("/{}", name.trim_start_matches("index.html")), get(file));
    }
    router
        .route("/api/start", get(start))
        .route("/api/open", post(open).layer(DefaultBodyLimit::max(MAX_FILE_BYTES)))
        .route("/api/games/{archive}", get(list_games))
        .route("/api/games/{archive}/{index}", get(one_game))
        .route("/api/view", quick(|asked| Ok(view::view(&asked.game, &asked.query))))
        .route("/api/otg", quick(otg))
        .route("/api/rules", quick(|asked| Ok(json!(view::rules_from(asked.game.position())?.to_toml()))))
        .route("/api/move", slow(computer_move))
        .route("/api/analysis", slow(analysis))
        .route(
            "/api/review",
            slow(|asked| Ok(thinking::review(&asked.variant, &asked.game, &asked.query, &asked.stop))),
        )
        .route("/api/puzzle", slow(|asked| Ok(thinking::puzzle(&asked.game, asked.query.plies, &asked.stop))))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(app.is_local, crate::guard::guard))
        .with_state(app)
}
