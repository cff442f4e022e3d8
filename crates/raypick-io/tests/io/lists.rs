//! Lists of pointers, points and rays.

use crate::exercise::list;

#[track_caller]
fn assert_refused<const N: usize>(text: &str, message: &str) {
    let error = list::<N>(text.as_bytes()).expect_err(text).to_string();
    assert!(error.contains(message), "`{error}` lacks `{message}`");
}

#[test]
fn pointers_read_the_same_however_they_are_written() {
    for text in [
        "1400.5,300\n-2,7\n",
        "\u{feff}1400.5, 300\r\n\r\n-2 , 7",
        "1400.5 300\r  -2    7  \r",
        "1400.5\t300\n\t-2\t\t7\t\n",
        "1400.5;300;\n;;\n-2;7;\n",
        "1400,5;300\n−2;7,0\n",
        "1400,5\t300\n-2\t7\n",
        "1.400,5;300\n-2;+7\n",
        "\"1,400.5\",\"300\"\n'-2','7'\n",
        "\"1400,5\",300\n-2,7e0\n",
        "\"1400.5,300\"\n\"-2,7\"\n",
        "(1400.5, 300),\n[ -2 7 ]\n",
        "1400.5,\u{a0}300\t# first\n#1,1\n-2,7 # last\n\x1a",
        "sep=;\nClicks 2024\n3D export;;\n\nx;y\n1400,5;300\n-2;7\n",
        "Run 7\nhorizontal,vertical\n1400.5,300\n-2,7\n",
        "Y (px),X (px)\n300,1400.5\n7,-2\n",
        "x,y\npx,px\n1400.5,300\n-2,7\n",
        "row,col\n300,1400.5\n7,-2\n",
        "v;u\n300;1400,5\n7;-2\n",
        "u,v,x,y\n0,0,1400.5,300\n1,1,-2,7\n",
        ",x,y,note\n0,1400.5,300,\"a, b\"\n1,-2,7,\n",
        "# y,x\n300,1400.5\n7,-2\n",
        "# row col\n300 1400.5\n# x y\n7 -2\n",
        "# Top left\n1400.5,300\n# note that y runs down and x across\n-2,7\n",
        "# note that y runs down and x across\n1400.5 300\n-2 7\n",
        "note,x,y\n\"a \"\"b\"\"\r\n\r\n1,2,3\",1400.5,300\n,-2,7\n",
        "# y x in pixels\n300 1400.5\n7 -2\n",
        "#,x,y\n1,1400.5,300\n2,-2,7\n",
        "# x, y, in pixels\n#run 7\n#####\n1400.5,300 #first\n-2,7\n",
        "Clicks in x and y\n1400.5,300\n-2,7\n",
        "y (px) x (px)\n300 1400.5\n7 -2\n",
        "# columns: y, x\n# x and y are in pixels\n300,1400.5\n7,-2\n",
        "id y x\n# x and y\n#x y\n1 300 1400.5\n2 7 -2\n",
        "# coordinates, x\nx,y,note #pixels\n1400.5,300,nose #checked, ok\n-2,7\n",
        "id,y,x\n1;300;1400,5\n2;7;-2\n",
        "1400.5 300\t#nose\n(-2,7)#tail\n",
        "1400.5,300,#first\n-2\t7\t## last\n",
        "name,x,y\n\"#1\",1400.5,300\nPoint #2,-2,7\n",
        "name,x,y\nleft; top,1400.5,300\n5\" nail,-2,7\n",
        "id\tcolor\tx\ty\n1\t#ff0000\t1400.5\t300\n2\t#00ff00\t-2\t7\n",
    ] {
        assert_eq!(list(text.as_bytes()), Ok(vec![[1400.5, 300.0], [-2.0, 7.0]]), "{text:?}");
    }
    let utf_16: Vec<u8> = "\u{feff}1\t2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(list(&utf_16), Ok(vec![[1.0, 2.0]]));
}

#[test]
fn an_ordinary_comment_changes_nothing() {
    let comments = "viewport=800,600|size 800,600|camera 0,0,5|Created 3 Jan, 2026|12/03/2026 run 2|version\t2|# 400,300|#400,300|\
        400,300| y points down and x points right| row 3 col 5| y only| vary x| dx dy| x and y of each click|TODO fix";
    for comment in comments.split('|') {
        for row in ["400,300", "400;300;;", "\t400\t300"] {
            let text = format!("#{comment}\n{row}\n#{comment}\n{row}\n");
            assert_eq!(list(text.as_bytes()), Ok(vec![[400.0, 300.0]; 2]), "{text:?}");
        }
    }
    assert_refused::<2>("# x and y\n400 300 17\n", "line 2: expected 2 numbers");
}

#[test]
fn rays_may_be_written_as_two_vectors() {
    for text in [
        "1,2,3.5,0,0,-1",
        "1,2,3.5 0,0,-1",
        "1,2,3.5; 0,0,-1",
        "1 2 3.5, 0 0 -1",
        "1 2 3.5\t0 0 -1",
        "(1, 2, 3.5) (0, 0, -1)",
        "1;2;3,500;0;0;-1",
        "ray_dir_x,ray_dir_y,ray_dir_z,start_x,start_y,start_z\n0,0,-1,1,2,3.5",
        "Origin,,,Direction,,\nx,y,z,x,y,z\n1,2,3.5,0,0,-1",
        "# dx dy dz ox oy oz\n0 0 -1 1 2 3.5",
        "x1,y1,z1,dx,dy,dz\n1,2,3.5,0,0,-1",
        "dir_x,dir_y,dir_z,origin_x,origin_y,origin_z\n0,0,-1,1,2,3.5",
    ] {
        assert_eq!(list(text.as_bytes()), Ok(vec![[1.0, 2.0, 3.5, 0.0, 0.0, -1.0]]), "{text:?}");
    }
}

#[test]
fn what_is_ambiguous_names_its_line_and_cause() {
    assert_refused::<2>(
        "1,2\n400,5,300,5",
        "line 2: expected 2 numbers (x, y), found 4 in `400,5,300,5`; beside decimal commas, use",
    );
    assert_refused::<2>("400,300 500,200", "line 1: expected 2 numbers");
    assert_refused::<2>("\"1,400\",300", "line 1: `1,400` may have a decimal mark or one between thousands");
    assert_refused::<2>("0.5;1\n1,400;3", "line 2: `1,400` may have");
    assert_refused::<2>("0,5;1\n1.400;3", "line 2: `1.400` may have");
    assert_refused::<2>("1.400;300,5", "line 1: beside the decimal comma of `300,5`, `1.400` may have");
    assert_refused::<2>("x;y\n1.400;300\n400,5;300", "line 3: beside the decimal comma of `400,5`, `1.400` may have");
    assert_refused::<2>("PK\x03\x04\x14\0\x06\0", "line 1: this is a spreadsheet");
    assert_refused::<2>("0,5;1\n400,5", "line 2: `400,5` may be one number");
    assert_refused::<2>("400,5;", "line 1: expected 2 numbers");
    assert_refused::<2>("(5),3", "line 1: ");
    assert_refused::<6>("0,5;1;2;3;4", "line 1: expected 6 numbers (origin, then direction), found 5");
    assert_refused::<6>("1,5 2,5 3,5", "line 1: expected 6 numbers");
}

#[test]
fn no_row_is_dropped_in_silence() {
    for first in ["1O,20", "x,20", "abc,20", "nan,1", "1e999,1", "400x300", "7", "1,,2", "#N/A,3", "#DIV/0!;3", "a,1,2"]
    {
        assert_refused::<2>(&format!("{first}\n1,2\n"), "line 1: ");
    }
    assert_refused::<2>("1,2\nTotal\n", "line 2: ");
    assert_refused::<2>("id,x,y\n1,2\n", "line 2: the header has 3 columns, and this row has 2");
    assert_refused::<2>("id,x,y,t\n1,400,450,17\n400,450,18\n", "line 3: the header has 4 columns, and this row has 3");
    assert_refused::<2>("x,y,note\n1,2,\"open\n3,4,\n", "line 2: a quote is not closed");
    assert_refused::<2>("id x y\n7 400\n", "line 2: the header has 3 columns");
    assert_refused::<2>("Point ID x y z\n1 400 450 7\n", "line 2: the header has 5 columns");
    for row in ["#N/D;450", "#N/B 450", "#¡VALOR!;#¡VALOR!", "#Н/Д;450", "#####;450"] {
        assert_refused::<2>(&format!("x;y\n1;2\n{row}\n"), "line 3: expected a finite number, not `#");
    }
    for row in ["#1,400,450", "#ff0000,400,450"] {
        assert_refused::<2>(&format!("id,x,y\n{row}\n"), &format!("line 2: `{row}` may be a row or a comment"));
    }

    let mut titled = raypick_io::List::<2>::new("a.csv", &b"\nMy clicks\nx,y\n1,2\n"[..]);
    assert_eq!(titled.next_batch().unwrap()[0].line, 4);
    assert_eq!(titled.take_warnings(), ["a.csv: line 2: `My clicks` is skipped as a heading"]);
    let mut titled = raypick_io::List::<2>::new("a.csv", &b"In y and x\n1,2\n"[..]);
    assert_eq!(titled.next_batch().unwrap()[0].numbers, [1.0, 2.0]);
    assert_eq!(titled.take_warnings(), ["a.csv: line 1: `In y and x` is skipped as a heading"]);
}

#[test]
fn a_header_that_contradicts_the_usual_order_is_not_skipped() {
    assert_refused::<2>("y,across\n300,400", "line 1: the header leaves the order of the columns in doubt");
    assert_refused::<6>("dx,dy,dz,a,b,c\n0,0,-1,0,0,5", "line 1: the header leaves the order");
    for header in ["y_px,x_px", "pageY,pageX", "cy cx", "# y, x, in pixels"] {
        assert_refused::<2>(&format!("{header}\n300 400"), "the header leaves the order");
    }
    assert_refused::<6>("vx vy vz x y z\n0 0 -1 0 0 5", "line 1: the header leaves the order");
    for header in [
        "# x1 y1 z1 x2 y2 z2",
        "p1x,p1y,p1z,p2x,p2y,p2z",
        "ax,ay,az,bx,by,bz",
        "ox,oy,oz,tx,ty,tz",
        "x1 y1 z1 x2 y2 z2",
        "Start X,Start Y,Start Z,End X,End Y,End Z",
    ] {
        assert_refused::<6>(&format!("{header}\n0,0,5,0,0,4"), "line 1: the header names two points");
    }
}

#[test]
fn after_a_header_no_row_is_a_title() {
    for (header, row) in [
        ("name,x,y", "door,n/a,450.5"),
        ("name,x,y", "door,,"),
        ("name x y", "door n/a 450.5"),
        ("x,y", "missing,missing"),
        ("x;y", "First run"),
        ("# name,x,y", "door,n/a,450.5"),
    ] {
        assert_refused::<2>(&format!("{header}\n{row}\n"), "line 2: ");
    }
    for header in ["name,x,y\n,[px],[px]", "Clicks x y\nname,x,y", "# name,x,y\nFirst run"] {
        assert_eq!(list(format!("{header}\nsky,1,2\n").as_bytes()), Ok(vec![[1.0, 2.0]]), "{header}");
    }
}

#[test]
fn points_read_the_same_however_they_are_written() {
    for text in [
        "1.5 -2 3\n",
        "(1.5, -2, 3)\n",
        "x,y,z\n1.5,-2,3\n",
        "Scan 7\nZ (m);X (m);Y (m)\n3;1,5;-2\n",
        "# z y x\n3 -2 1.5\n",
        "//X,Y,Z,Nx,Ny,Nz\n1.5,-2,3,0,0,1\n",
        "dx,dy,dz,x,y,z\n0,0,1,1.5,-2,3\n",
        "id,point_x,point_y,point_z\n7,1.5,-2,3\n",
        "\"Normals:0\",\"Points:0\",\"Points:1\",\"Points:2\"\n1,1.5,-2,3\n",
        "Point,Northing,Easting,Elevation,Description\n7,-2,1.5,3,kerb\n",
        "y,x,height\n-2,1.5,3\n",
        "height,x,y,z\n9,1.5,-2,3\n",
    ] {
        assert_eq!(list(text.as_bytes()), Ok(vec![[1.5, -2.0, 3.0]]), "{text:?}");
    }
    assert_refused::<3>("1,2\n", "expected 3 numbers (x, y, z), found 2");
    assert_refused::<3>("1,5;2,5\n", "expected 3 numbers (x, y, z), found 2");
    assert_refused::<3>("id,x,y,z\n1,1,2,3\nTotal,1,2,3\n", "row of totals");
    assert_refused::<3>("id,x,y\n1,2,3\n", "name them x, y and z");
}
