//! Serving the built site, for trying it out.

use std::{
    fs::File,
    net::SocketAddr,
    path::{Component, Path},
};

use tiny_http::{Header, Response, Server};

use crate::Result;

pub fn serve(site: &Path, address: SocketAddr) -> Result {
    let server = Server::http(address)
        .map_err(|error| format!("cannot serve at {address}: {error}. Choose another --address"))?;
    println!("Serving at http://{}", server.server_addr());
    for request in server.incoming_requests() {
        // A failure only means that the browser has left.
        match response(site, request.url()) {
            Some(response) => request.respond(response).ok(),
            None => request.respond(Response::empty(404)).ok(),
        };
    }
    Ok(())
}

fn response(site: &Path, url: &str) -> Option<Response<File>> {
    let name = url.split('?').next()?.trim_start_matches('/');
    let name = Path::new(if name.is_empty() { "index.html" } else { name });
    let is_in_site = name.components().all(|part| matches!(part, Component::Normal(_)));
    let path = Some(site.join(name)).filter(|path| is_in_site && path.is_file())?;
    let kind = match name.extension()?.to_str()? {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        _ => "application/octet-stream",
    };
    let header = Header::from_bytes("Content-Type", kind).ok()?;
    Some(Response::from_file(File::open(path).ok()?).with_header(header))
}
