//! Tiled's XML, read into the same form as its JSON.

use bevy::prelude::default;

use super::{
    schema::{
        Cells, Chunk, Document, LayerData, LayerKind, ObjectData, Point, Property, TileData,
        Tileset,
    },
    xml::{Element, Parsed, Xml},
};

pub(super) fn document(text: &str) -> Parsed<'_, Document> {
    let (mut xml, mut root) = Xml::open(text)?;
    if !matches!(root.name(), "map" | "template") {
        return Err(root.error("this is not a map: a Tiled map starts with <map>"));
    }
    let mut document = Document {
        orientation: root.optional("orientation")?,
        width: root.get("width")?,
        height: root.get("height")?,
        tilewidth: root.get("tilewidth")?,
        tileheight: root.get("tileheight")?,
        infinite: root.get::<u8>("infinite")? != 0,
        hexsidelength: root.get("hexsidelength")?,
        staggeraxis: root.get("staggeraxis")?,
        staggerindex: root.get("staggerindex")?,
        skewx: root.get("skewx")?,
        skewy: root.get("skewy")?,
        ..default()
    };
    while let Some(child) = xml.next_in(&mut root)? {
        match child.name() {
            "tileset" if root.name() == "template" => {
                document.tileset = Some(tileset(&mut xml, child)?)
            }
            "tileset" => document.tilesets.push(tileset(&mut xml, child)?),
            "object" => document.object = Some(object(&mut xml, child)?),
            _ => document.layers.extend(layer(&mut xml, child)?),
        }
    }
    Ok(document)
}

pub(super) fn tileset_file(text: &str) -> Parsed<'_, Tileset> {
    let (mut xml, root) = Xml::open(text)?;
    if root.name() != "tileset" {
        return Err(root.error("this is not a tileset, which starts with <tileset>"));
    }
    tileset(&mut xml, root)
}

fn tileset<'a>(xml: &mut Xml<'a>, mut element: Element<'a>) -> Parsed<'a, Tileset> {
    let mut tiles = Vec::new();
    let mut tileoffset = Point::default();
    while let Some(child) = xml.next_in(&mut element)? {
        match child.name() {
            "tile" => tiles.push(tile(xml, child)?),
            "tileoffset" => tileoffset = Point { x: child.get("x")?, y: child.get("y")? },
            _ => {}
        }
    }
    Ok(Tileset {
        firstgid: element.get("firstgid")?,
        source: element.optional("source")?,
        objectalignment: element.get("objectalignment")?,
        tilewidth: element.get("tilewidth")?,
        tileheight: element.get("tileheight")?,
        tileoffset,
        tilerendersize: element.get("tilerendersize")?,
        tiles,
        tileproperties: None,
    })
}

fn tile<'a>(xml: &mut Xml<'a>, mut element: Element<'a>) -> Parsed<'a, TileData> {
    let mut tile = TileData {
        id: element.get("id")?,
        kind: element.get("type")?,
        class: element.get("class")?,
        width: element.optional("width")?,
        height: element.optional("height")?,
        ..default()
    };
    while let Some(child) = xml.next_in(&mut element)? {
        match child.name() {
            "image" => {
                tile.imagewidth = child.optional("width")?;
                tile.imageheight = child.optional("height")?;
            }
            "properties" => tile.properties = properties(xml, child)?,
            "objectgroup" => tile.objectgroup = layer(xml, child)?.map(Box::new),
            _ => {}
        }
    }
    Ok(tile)
}

fn properties<'a>(xml: &mut Xml<'a>, mut element: Element<'a>) -> Parsed<'a, Vec<Property>> {
    let mut properties = Vec::new();
    while let Some(child) = xml.next_in(&mut element)? {
        let kind: String = child.get("type")?;
        // The JSON has a class or a list as an object or an array, which is passed over.
        let value = child.optional::<String>("value")?.into();
        properties.push(Property { name: child.get("name")?, kind, value });
    }
    Ok(properties)
}

/// `None` for an element that is no layer, or one of images.
fn layer<'a>(xml: &mut Xml<'a>, mut element: Element<'a>) -> Parsed<'a, Option<LayerData>> {
    let kind = match element.name() {
        "layer" => LayerKind::TileLayer,
        "objectgroup" => LayerKind::ObjectGroup,
        "group" => LayerKind::Group,
        _ => return Ok(None),
    };
    let mut data = LayerData {
        kind,
        name: element.get("name")?,
        class: element.get("class")?,
        offsetx: element.get("offsetx")?,
        offsety: element.get("offsety")?,
        width: element.get("width")?,
        height: element.get("height")?,
        ..default()
    };
    while let Some(child) = xml.next_in(&mut element)? {
        match child.name() {
            "properties" => data.properties = properties(xml, child)?,
            "object" => data.objects.push(object(xml, child)?),
            "data" => {
                (data.encoding, data.compression) =
                    (child.get("encoding")?, child.get("compression")?);
                data.data = cells(xml, child, &mut data.chunks)?;
            }
            _ => data.layers.extend(layer(xml, child)?),
        }
    }
    Ok(Some(data))
}

/// The cells of a `data` or a `chunk` element. Any chunks in it go to `chunks`.
fn cells<'a>(
    xml: &mut Xml<'a>,
    mut element: Element<'a>,
    chunks: &mut Vec<Chunk>,
) -> Parsed<'a, Cells> {
    let mut ids = Vec::new();
    while let Some(child) = xml.next_in(&mut element)? {
        match child.name() {
            "tile" => ids.push(child.get("gid")?),
            "chunk" => chunks.push(Chunk {
                x: child.get("x")?,
                y: child.get("y")?,
                width: child.get("width")?,
                height: child.get("height")?,
                data: cells(xml, child, &mut Vec::new())?,
            }),
            _ => {}
        }
    }
    Ok(if element.content.trim().is_empty() {
        Cells::Ids(ids)
    } else {
        Cells::Text(element.content)
    })
}

fn object<'a>(xml: &mut Xml<'a>, mut element: Element<'a>) -> Parsed<'a, ObjectData> {
    let mut object = ObjectData {
        id: element.get("id")?,
        template: element.optional("template")?,
        name: element.get("name")?,
        kind: element.get("type")?,
        class: element.get("class")?,
        x: element.get("x")?,
        y: element.get("y")?,
        width: element.optional("width")?,
        height: element.optional("height")?,
        rotation: element.optional("rotation")?,
        gid: element.optional("gid")?,
        ..default()
    };
    while let Some(child) = xml.next_in(&mut element)? {
        match child.name() {
            "properties" => object.properties = properties(xml, child)?,
            "ellipse" => object.ellipse = true,
            "polygon" => object.polygon = points(&child)?,
            "polyline" => object.polyline = points(&child)?,
            _ => {}
        }
    }
    Ok(object)
}

fn points<'a>(element: &Element<'a>) -> Parsed<'a, Vec<Point>> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Point { x: x.parse().ok()?, y: y.parse().ok()? })
    };
    let points: Option<_> =
        element.get::<String>("points")?.split_whitespace().map(point).collect();
    points.ok_or_else(|| element.error("expected points such as \"0,0 16,8\""))
}
